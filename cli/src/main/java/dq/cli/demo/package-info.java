/** The guided tour that {@code dq demo} gives. Start at {@link dq.cli.demo.DemoCommand}. */
package dq.cli.demo;
