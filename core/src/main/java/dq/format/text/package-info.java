/**
 * Plain text, with one record for each line or Kafka value. {@link dq.format.text.TextFormat} is the smallest example
 * of a format, so start there.
 */
package dq.format.text;
