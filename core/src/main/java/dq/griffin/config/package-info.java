/**
 * Translates Griffin's data sources, schedule and environment into the keys of a rule file. Start at
 * {@link dq.griffin.config.ConnectorTranslator}.
 */
package dq.griffin.config;
