// @vitest-environment jsdom
import { testLoading } from './loading.js';

testLoading();
