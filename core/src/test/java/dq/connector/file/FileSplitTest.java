package dq.connector.file;

import static org.assertj.core.api.Assertions.assertThat;

import dq.InWorkspace;
import dq.Workspace;
import dq.engine.Projection;
import dq.format.FileFormats;
import dq.job.Job;
import dq.kafka.KafkaSettings;
import dq.spi.FileFormat;
import dq.spi.Progress;
import dq.spi.ReadContext;
import dq.spi.ScanRequest;
import dq.spi.Split;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class FileSplitTest extends InWorkspace {
    static List<String> formats() {
        return FileFormats.ALL.stream().map(FileFormat::name).toList();
    }

    @ParameterizedTest
    @MethodSource("formats")
    void aSplitOfEveryFormatCanBeSentToAnotherMachine(String format) throws Exception {
        Job job = work.file("in/day=1/s", "{}\n")
                .job("{sources: {s: {from: in, format: " + format + "}}, measures: [{type: completeness}]}");
        ReadContext context = new ReadContext(
                InputStream.nullInputStream(), new KafkaSettings("127.0.0.1:1", Map.of()), Progress.NONE);
        ScanRequest request =
                job.sources().get(0).request(new Projection(), context, Workspace.NOW, bytes -> bytes, warning -> {});
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(request.source().splits(request).get(0));
        }
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray()))) {
            assertThat(((Split) in.readObject()).bytes()).isEqualTo(3);
        }
    }
}
