#!/usr/bin/env node
/* eslint-disable unicorn/prefer-module -- It is built as CommonJS, which Node starts sooner. */
import {pathToFileURL} from 'node:url';
import {compileProgram} from './program.ts';

compileProgram(__dirname).run(require, {url: pathToFileURL(__filename).href});
