// @vitest-environment node
import { testLoading } from './loading.js';

testLoading();
