package com.example.extras;

/** Its bean does not implement it. */
public interface Greeter {
  String greet(String greeting);
}
