/**
 * The places where results and bad records are written. Start at {@link dq.sink.Sink}. A new kind is a
 * {@link dq.sink.SinkFactory}.
 */
package dq.sink;
