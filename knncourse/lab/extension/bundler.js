// Number the modules in order. By default some numbers depend on the folder that they are built in.
module.exports = { optimization: { moduleIds: 'natural', chunkIds: 'natural' } };
