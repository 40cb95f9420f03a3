/** Predicts a run's figure from those of earlier runs. Start at {@link dq.stats.Forecast}. */
package dq.stats;
