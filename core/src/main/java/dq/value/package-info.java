/**
 * What the text of a value means: declared and stored types, numbers, times and durations. Start at
 * {@link dq.value.ColumnType}.
 */
package dq.value;
