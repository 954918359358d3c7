package com.example.extras;

import java.util.ArrayList;
import java.util.List;
import javax.annotation.security.PermitAll;
import javax.ejb.Stateful;

/** One client's conversation. */
@Stateful
@PermitAll
public class Basket {
  private final List<String> items = new ArrayList<>();

  public List<String> add(String item) {
    items.add(item);
    return items;
  }
}
