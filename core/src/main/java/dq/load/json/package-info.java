/**
 * Decodes JSON records into the spool's rows, on all cores. {@link dq.load.json.JsonShape} reads flat records without
 * the parser for speed, and {@code docs/architecture.md} has the figures. Start at
 * {@link dq.load.json.ParallelDecoder}.
 */
package dq.load.json;
