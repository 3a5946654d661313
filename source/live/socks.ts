// Loaded on demand. Bundlers and loaders disagree on what `import()` gives of a CommonJS package itself.
export {SocksClient} from 'socks';
