/** What a run found: statuses, metrics and bad records, and their JSON form. Start at {@link dq.result.Result}. */
package dq.result;
