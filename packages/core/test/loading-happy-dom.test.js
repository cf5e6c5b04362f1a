// @vitest-environment happy-dom
import { testLoading } from './loading.js';

testLoading();
