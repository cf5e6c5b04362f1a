// @vitest-environment jsdom
import { testReading } from './reading.js';

testReading();
