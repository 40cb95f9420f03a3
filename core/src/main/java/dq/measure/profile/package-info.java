/** The profiling measure, which describes each column. Start at {@link dq.measure.profile.Profiling}. */
package dq.measure.profile;
