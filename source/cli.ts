#!/usr/bin/env node
import {packageRoot} from './package-root.ts';

console.log(packageRoot.href);
