package dq.sink;

import dq.http.Endpoint;

/** The paths of the dashboard's pages, from its root. */
public final class DashboardLinks {
    private DashboardLinks() {}

    /** A name is first made a file's, since a browser would resolve ".." however it is escaped. */
    public static String job(String name) {
        return "jobs/" + Endpoint.encoded(FileNames.of(name));
    }

    public static String run(String job, long epoch) {
        return job(job) + "/runs/" + epoch;
    }
}
