package com.example.extras;

import javax.annotation.Resource;
import javax.annotation.security.PermitAll;
import javax.ejb.Local;
import javax.ejb.SessionContext;
import javax.ejb.Stateless;

/** Tells who calls. */
@Stateless
@Local(Greeter.class)
@PermitAll
public class GreeterBean {
  @Resource private SessionContext session;

  public String greet(String greeting) {
    return greeting + " " + session.getCallerPrincipal().getName();
  }
}
