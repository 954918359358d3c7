package io.github.mcpgraft.internal.toolfile;

import java.util.concurrent.CountDownLatch;

/** An application that knows nothing of MCP. */
public class Library {
  final CountDownLatch entered = new CountDownLatch(1);
  final CountDownLatch released = new CountDownLatch(1);

  public static class Book {
    public long id;
    public String title = "Emma";
    public String holder = "alice";
    public String phone = "13800001111";
    public String state = "01";
    public String shelf = "B2";
  }

  public static class Reply {
    public int code;
    public String msg = "Closed today";
    public Book data = new Book();
  }

  public static class Overdue extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public String getNotice() {
      return "It is overdue.";
    }
  }

  public Book find(long id) {
    Book book = new Book();
    book.id = id;
    return book;
  }

  public String echo(String text, int times) {
    return text + "*" + times;
  }

  public Reply wrapped(int code) {
    Reply reply = new Reply();
    reply.code = code;
    return reply;
  }

  public String lend(Book book, String to) {
    if (book.id == 13) {
      throw new Overdue();
    }
    return book.title + " to " + to;
  }

  public boolean holds(Book book, String user) {
    return book.holder.equals(user);
  }

  public boolean isStaff(String user) {
    return user.equals("alice");
  }

  public boolean isLendable(Book book) {
    return book.id < 100;
  }

  public String slow() throws InterruptedException {
    entered.countDown();
    released.await();
    return "done";
  }
}
