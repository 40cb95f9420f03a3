/** The groups of flags that several commands share. Start at {@link dq.cli.flag.RuleFlags}. */
package dq.cli.flag;
