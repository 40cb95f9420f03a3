/** Translates Griffin's rules and measures into dq's measures. Start at {@link dq.griffin.rule.RuleTranslator}. */
package dq.griffin.rule;
