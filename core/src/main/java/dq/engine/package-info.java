/**
 * The small interface through which measures run SQL on any engine. Start at {@link dq.engine.Table}, which is a source
 * as measures see it, and then read {@link dq.engine.Engine} and {@link dq.engine.Dialect}.
 */
package dq.engine;
