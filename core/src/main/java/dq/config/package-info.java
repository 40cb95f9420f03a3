/**
 * The language of rule files. YAML and JSON are read into nodes that know their line, and a {@link dq.config.Section}
 * reads typed keys from those and collects every mistake. Start there, or at {@link dq.config.Thresholds} for
 * {@code warn} and {@code fail}.
 */
package dq.config;
