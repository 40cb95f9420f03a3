/**
 * Decides when a job fires and which slice of the data a firing measures, and keeps a job's runs apart. Start at
 * {@link dq.schedule.Schedule}.
 */
package dq.schedule;
