package dq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dq.kafka.TopicMetadata;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a transform does to its consumer group. */
class TransformGroupTest extends OnKafka {
    private final TopicPartition partition = new TopicPartition(source, 0);

    @BeforeEach
    void sendThreeRecords() throws Exception {
        create(source, 1);
        send(source, 0, null, "a", "b", "c");
        shell.file("often.properties", "auto.commit.interval.ms=200");
    }

    private String copyTo(String scheme) {
        return "transform copy --from kafka:%s --to %s%s --group %3$s ".formatted(source, scheme, target);
    }

    @ParameterizedTest
    @ValueSource(strings = {"kafka:", "./"})
    void anIdleTransformKeepsItsOffsetsFromExpiring(String scheme) throws Exception {
        try (Shell.Running transform = shell.start(copyTo(scheme) + "--kafka-config often.properties")) {
            Shell.eventually(() -> committed(target).equals(Map.of(partition, 3L)));
            expireOffsets(target);
            Shell.eventually(() -> committed(target).equals(Map.of(partition, 3L)));
            assertThat(transform.stop().err()).contains("3 read");
        }

        assertThat(shell.dq(copyTo(scheme) + "--once").err()).contains("0 read");
    }

    @Test
    void aRunThatFindsNothingNewCommitsAgain() {
        try (KafkaConsumer<byte[], byte[]> earlier = clients().consumer(target)) {
            earlier.commitSync(Map.of(partition, new OffsetAndMetadata(3, "six days old")));
        }

        assertThat(shell.dq(copyTo("kafka:") + "--once").err()).contains("0 read");

        assertThat(committed(target)).isEqualTo(Map.of(partition, 3L));
        try (TopicMetadata topics = clients().topics()) {
            assertThat(topics.commitNotes(target, source)).containsExactly("");
        }
    }

    private void join(KafkaConsumer<byte[], byte[]> member) throws Exception {
        member.subscribe(List.of(source));
        Shell.eventually(() -> {
            member.poll(Duration.ofMillis(20));
            return !member.assignment().isEmpty();
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"kafka:", "./"})
    void refusesAGroupWithMembersBeforeItWritesAnything(String scheme) throws Exception {
        try (KafkaConsumer<byte[], byte[]> member = clients().consumer(target);
                TopicMetadata topics = clients().topics()) {
            member.commitSync(Map.of(partition, new OffsetAndMetadata(1)));
            join(member);

            Shell.Ran ran = shell.dq(copyTo(scheme) + "--once");

            assertThat(ran.exit()).as(ran.err()).isEqualTo(3);
            assertThat(ran.err()).contains("group " + target + ": other consumers are running in it");
            assertThat(committed(target)).isEqualTo(Map.of(partition, 1L));
            assertThat(topics.find(target)).isEmpty();
            assertThat(shell.folder.resolve(target)).doesNotExist();
        }

        assertThat(shell.dq(copyTo(scheme) + "--once").err()).contains("2 read");
    }

    @Test
    void leavesAGroupThatAConsumerJoinsLater() throws Exception {
        try (Shell.Running transform = shell.start(copyTo("kafka:") + "--kafka-config often.properties");
                KafkaConsumer<byte[], byte[]> member = clients().consumer(target)) {
            Shell.eventually(() -> committed(target).equals(Map.of(partition, 3L)));
            join(member);

            Shell.eventually(transform.exit()::isDone);

            assertThat(transform.await().exit()).isEqualTo(3);
            assertThat(transform.await().err()).contains("other consumers are running in it");
        }
    }
}
