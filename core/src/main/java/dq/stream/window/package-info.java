/**
 * Decides which window a record belongs to, and when a window is complete. Nothing here does I/O or reads a clock.
 * Start at {@link dq.stream.window.WindowCloser}.
 */
package dq.stream.window;
