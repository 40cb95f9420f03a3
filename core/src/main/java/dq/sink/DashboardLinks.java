package dq.sink;

import dq.http.Endpoint;

/** Builds the paths of the dashboard's pages, relative to its root. */
public final class DashboardLinks {
    private DashboardLinks() {}

    /** Returns a job's path. The name is first made a file name, as browsers resolve ".." however it is URL-encoded. */
    public static String job(String name) {
        return "jobs/" + Endpoint.encoded(FileNames.of(name));
    }

    public static String run(String job, long epoch) {
        return job(job) + "/runs/" + epoch;
    }
}
