package com.example.extras;

import java.security.Principal;
import javax.annotation.security.RolesAllowed;
import javax.enterprise.context.ApplicationScoped;
import javax.inject.Inject;

/** No container enforces the annotation on a CDI bean. */
@ApplicationScoped
public class YearlyReports implements Reports {
  @Inject private Principal user;

  @Override
  @RolesAllowed("manager")
  public String report(int year) {
    return year + " for " + user.getName();
  }
}
