/* eslint-disable import-x/no-unassigned-import -- Each file declares its tests. */
import './scenarios.js';
import './traffic.js';
import './times.js';
import './machines.js';
import './failures.js';
