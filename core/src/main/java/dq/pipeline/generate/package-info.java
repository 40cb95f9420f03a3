/** Writes sample records for {@code dq gen}. Start at {@link dq.pipeline.generate.Generator}. */
package dq.pipeline.generate;
