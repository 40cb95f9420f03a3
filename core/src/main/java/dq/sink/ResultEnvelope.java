package dq.sink;

import dq.result.Result;
import dq.result.ResultJson;
import dq.result.Status;
import dq.result.StoredResult;
import java.nio.file.Path;
import java.util.SortedMap;

/**
 * A result in the form that sinks receive. It is only text and files, so a checkpoint can store and resend it exactly.
 *
 * @param epoch the window's start, or else the time of the run, in epoch milliseconds
 * @param json the result as one line of JSON
 * @param details the result's summaries and sample records, if a sink needs them
 * @param badRecords files of JSON lines, keyed by the file name to publish, such as {@code delivered.jsonl}
 */
public record ResultEnvelope(
        String job, long epoch, Status status, String json, String details, SortedMap<String, Path> badRecords) {
    public static ResultEnvelope of(Result result, String details, SortedMap<String, Path> badRecords) {
        return new ResultEnvelope(
                result.job(), result.epoch(), result.status(), ResultJson.of(result), details, badRecords);
    }

    public Result result() {
        return new StoredResult(json, details).read();
    }

    public String id() {
        return job + "-" + epoch;
    }
}
