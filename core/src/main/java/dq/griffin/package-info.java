/**
 * Runs Apache Griffin's job and environment files. They are translated into a rule file, which is read like any other,
 * and the result is translated back into what Griffin writes. Start at {@link dq.griffin.GriffinJob}.
 */
package dq.griffin;
