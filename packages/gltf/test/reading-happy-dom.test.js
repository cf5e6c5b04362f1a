// @vitest-environment happy-dom
import { testReading } from './reading.js';

testReading();
