package dq.connector.kafka;

import dq.format.debezium.ChangeEvent;
import org.jspecify.annotations.Nullable;

/**
 * What a Kafka record contributes to its source.
 *
 * @param change the change event, if the source has an {@code envelope}
 * @param row the row as JSON, or as plain text in a text topic; null if the record is a delete
 * @param stored what a {@link KafkaSource.Receiver} takes: the row after its metadata columns. For a delete it is null,
 *     unless a measure sees deletes as rows
 * @param redundant whether the record is a tombstone that only repeats the delete before it, and so counts for nothing
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record DecodedRecord(
        @Nullable ChangeEvent change, byte @Nullable [] row, byte @Nullable [] stored, boolean redundant) {}
