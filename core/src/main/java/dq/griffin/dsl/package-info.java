/** Parses Griffin's rule language, and writes it as Spark SQL. Start at {@link dq.griffin.dsl.DslParser}. */
package dq.griffin.dsl;
