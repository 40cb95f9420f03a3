package dq.spi;

import dq.kafka.KafkaSettings;
import java.io.InputStream;

/** What readers need from the running process: standard input, the Kafka settings and the progress listener. */
public record ReadContext(InputStream stdin, KafkaSettings kafka, Progress progress) {}
