/** ORC files. Start at {@link dq.format.orc.OrcFormat}. */
package dq.format.orc;
