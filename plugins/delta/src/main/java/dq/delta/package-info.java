/** Reads Delta Lake tables through Delta Kernel. Start at {@link dq.delta.DeltaConnector}. */
package dq.delta;
