package dq.spi;

import dq.kafka.KafkaSettings;
import java.io.InputStream;

/** What sources are read through. */
public record ReadContext(InputStream stdin, KafkaSettings kafka, Progress progress) {}
