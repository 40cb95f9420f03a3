/** JSON in files and in Kafka values. Start at {@link dq.format.json.JsonFormat}. */
package dq.format.json;
