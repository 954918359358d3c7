package io.github.mcpgraft.lifecycle;

import io.github.mcpgraft.Tool;
import java.math.BigDecimal;

public class SampleTools {
  public enum Kind {
    INVOICE,
    RECEIPT
  }

  public static class Item {
    public String title;
    public Kind kind;
    public BigDecimal price;
  }

  @Tool(description = "Returns its text", readOnly = true)
  public String echo(String text) {
    return text;
  }

  @Tool(description = "Returns its item", readOnly = true)
  public Item item(Item item, int id) {
    return item;
  }

  @Tool(description = "Sleeps", readOnly = true)
  public String sleep(int millis) throws InterruptedException {
    System.err.println("sleeping");
    Thread.sleep(millis);
    return "slept";
  }
}
