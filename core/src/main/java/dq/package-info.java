/**
 * What every other package shares: the two kinds of failure, scratch folders, the loading of plugins and the wording of
 * messages. Start at {@link dq.UsageException} and {@link dq.RunException}, since every failure that a user sees is one
 * of them.
 */
package dq;
