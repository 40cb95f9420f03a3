package dq.web;

import java.util.List;

/** A page that shows only a heading and a message. */
record MessagePage(String heading, String text) {
    String page(String title, List<Templates.Link> trail) {
        return Templates.NOTICE.fill(new Templates.Frame(title, trail), this);
    }
}
