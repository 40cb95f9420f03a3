/**
 * The {@code dq} command. Each subcommand is a class that takes its flags, calls the core and prints. Start at
 * {@link dq.cli.Dq}, and then read {@link dq.cli.MeasureCommand}.
 */
package dq.cli;
