// @vitest-environment node
import { testReading } from './reading.js';

testReading();
