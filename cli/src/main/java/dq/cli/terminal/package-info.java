/**
 * The surroundings of the process: its streams, colours, signals and logs. Start at {@link dq.cli.terminal.Terminal}.
 */
package dq.cli.terminal;
