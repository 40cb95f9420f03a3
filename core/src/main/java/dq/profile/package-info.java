/**
 * A first look at data: histograms, and the rule file that {@code dq init} suggests. Start at
 * {@link dq.profile.RuleSuggester}.
 */
package dq.profile;
