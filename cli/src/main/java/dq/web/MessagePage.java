package dq.web;

import java.util.List;

/** A page that only says something. */
record MessagePage(String heading, String text) {
    String page(String title, List<Templates.Link> trail) {
        return Templates.NOTICE.fill(new Templates.Frame(title, trail), this);
    }
}
