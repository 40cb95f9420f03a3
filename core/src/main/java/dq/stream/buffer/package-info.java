/** Holds a topic's records until no window needs them. Start at {@link dq.stream.buffer.Panes}. */
package dq.stream.buffer;
